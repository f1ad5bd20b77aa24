#include "capture/ports/xdp_steering.hpp"

#include <linux/bpf.h>
#include <linux/if_link.h>
#include <sys/syscall.h>

#include <array>
#include <cstring>

namespace baleen {
namespace {

template <class Fill>
long call_bpf(bpf_cmd command, const Fill& fill) {
  bpf_attr request;
  std::memset(&request, 0, sizeof request);
  fill(request);
  return syscall(SYS_bpf, command, &request, sizeof request);
}

u64 address_of(const void* object) { return reinterpret_cast<std::uintptr_t>(object); }

}  // namespace

XdpSteering::XdpSteering(const NetworkInterface& interface, std::span<const int> sockets) {
  const std::string action = "attach an XDP program to " + interface.name;
  const Descriptor by_queue{checked(call_bpf(BPF_MAP_CREATE,
                                             [&](bpf_attr& map) {
                                               map.map_type = BPF_MAP_TYPE_XSKMAP;
                                               map.key_size = map.value_size = sizeof(u32);
                                               map.max_entries = sockets.size();
                                             }),
                                    action)};
  for (u32 queue = 0; queue < sockets.size(); ++queue) {
    const auto entry = [&](bpf_attr& update) {
      update.map_fd = *by_queue;
      update.key = address_of(&queue);
      update.value = address_of(&sockets[queue]);
    };
    checked(call_bpf(BPF_MAP_UPDATE_ELEM, entry), action);
  }

  // return bpf_redirect_map(by_queue, frame->rx_queue_index, XDP_PASS);
  const std::array<bpf_insn, 6> steps{{
      {BPF_LDX | BPF_MEM | BPF_W, BPF_REG_2, BPF_REG_1, offsetof(xdp_md, rx_queue_index), 0},
      {BPF_LD | BPF_DW, BPF_REG_1, BPF_PSEUDO_MAP_FD, 0, *by_queue},
      {},
      {BPF_ALU64 | BPF_MOV, BPF_REG_3, 0, 0, XDP_PASS},
      {BPF_JMP | BPF_CALL, 0, 0, 0, BPF_FUNC_redirect_map},
      {BPF_JMP | BPF_EXIT, 0, 0, 0, 0},
  }};
  const auto code = [&](bpf_attr& load) {
    load.prog_type = BPF_PROG_TYPE_XDP;
    load.insns = address_of(steps.data());
    load.insn_cnt = steps.size();
    load.license = address_of("Apache-2.0");
  };
  const Descriptor program{checked(call_bpf(BPF_PROG_LOAD, code), action)};
  // With no flags, it runs in the driver if that can be, and otherwise after it.
  const auto attachment = [&](bpf_attr& link) {
    link.link_create.prog_fd = *program;
    link.link_create.target_ifindex = interface.index;
    link.link_create.attach_type = BPF_XDP;
  };
  link_ = Descriptor{checked(call_bpf(BPF_LINK_CREATE, attachment), action)};
}

}  // namespace baleen
