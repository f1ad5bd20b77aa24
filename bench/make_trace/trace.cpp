#include "make_trace/trace.hpp"

#include <fmt/core.h>

#include <fstream>
#include <span>

#include "base/error.hpp"
#include "decode/checksum.hpp"
#include "exec/host_threads.hpp"

namespace baleen::bench {
namespace {

constexpr u32 first_second = 1'760'000'000;
constexpr u32 file_header[] = {0xa1b2c3d4, 0x00040002, 0, 0, 262144, 1};
constexpr u32 record_header_size = 16;

void finish_checksum(u8* field, u32 missing_sum) {
  const u32 sum = ~fold_sum(read_16(field) + missing_sum) & 0xffff;
  write_16(field, sum == 0 ? 0xffff : sum);
}

void write_32(u8* at, u32 value) {
  write_16(at, value >> 16);
  write_16(at + 2, value);
}

// Four flows in five go out from 10/8 to 48/8, and the fifth comes in. An IPv6 address keeps its first 96 bits.
void append_record(const Event& event, std::vector<u8>& out) {
  const Template& packet = *event.packet;
  const auto size = static_cast<u32>(packet.frame.size());
  const u32 header[] = {first_second + event.microseconds / 1'000'000, event.microseconds % 1'000'000, size, size};
  out.resize(out.size() + record_header_size + size);
  u8* frame = out.data() + out.size() - size;
  std::memcpy(frame - record_header_size, header, record_header_size);
  std::memcpy(frame, packet.frame.data(), size);

  u8* addresses = frame + ethernet_size + (packet.is_ipv6 ? 8 : 12);
  const u32 width = packet.is_ipv6 ? 16 : 4;
  const u32 home = 10U << 24 | (event.instance * 0x9e3779U & 0xffffff);
  const u32 away = 48U << 24 | ((event.instance * 0x85ebcbU + (event.instance >> 24)) & 0xffffff);
  const bool from_home = packet.from_client == (event.instance * 0x9e3779b1U >= 859'000'000);
  write_32(addresses + width - 4, from_home ? home : away);
  write_32(addresses + 2 * width - 4, from_home ? away : home);
  const u32 address_sum = sum_words({addresses, 2 * width});
  if (event.server_sequence != 0)
    write_32(frame + ethernet_size + (packet.from_client ? 28 : 24), event.server_sequence);
  finish_checksum(frame + packet.checksum_at, address_sum + fold_sum(event.server_sequence));
  if (!packet.is_ipv6) finish_checksum(frame + ethernet_size + 10, address_sum);
}

void write_trace(const std::filesystem::path& path, const std::vector<Event>& events) {
  const auto write_at = [&](u64 offset, std::span<const std::byte> bytes, std::ios::openmode mode) {
    std::ofstream file{path, mode | std::ios::binary};
    file.seekp(static_cast<std::streamoff>(offset));
    if (!file.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush())
      throw Error("cannot write " + path.string() + ": " + std::generic_category().message(errno));
  };
  write_at(0, std::as_bytes(std::span{file_header}), std::ios::trunc);

  constexpr size_t part_size = 8192;
  std::vector<u64> offsets;
  for (u64 i = 0, offset = sizeof file_header; i < events.size(); ++i) {
    if (i % part_size == 0) offsets.push_back(offset);
    offset += record_header_size + events[i].packet->frame.size();
  }
  run_on_all_cores(offsets.size(), [&](size_t part) {
    std::vector<u8> out;
    for (size_t i = part * part_size; i < lesser(events.size(), (part + 1) * part_size); ++i)
      append_record(events[i], out);
    write_at(offsets[part], std::as_bytes(std::span{out}), std::ios::in);
  });
}

}  // namespace

void Template::prepare_checksums(u32 transport_at, u32 transport_size, u8 protocol) {
  checksum_at = transport_at + (protocol == ip_protocol::tcp ? 16 : 6);
  write_16(&frame[checksum_at], 0);
  write_16(&frame[checksum_at],
           fold_sum(sum_words({&frame[transport_at], transport_size}) + protocol + transport_size));
  if (is_ipv6) return;
  u8* ip = &frame[ethernet_size];
  std::memset(ip + 10, 0, 10);
  write_16(ip + 10, sum_words({ip, transport_at - ethernet_size}));
}

void publish_trace(const std::string& path, const std::vector<Event>& events, u32 shards) {
  write_trace(path, events);
  std::vector<std::vector<Event>> shares(shards);
  u64 bytes = 0;
  u32 flows = 0;
  for (const Event& event : events) {
    if (shards != 0) shares[(event.instance * 0x85ebca6bU >> 12) % shards].push_back(event);
    bytes += event.packet->frame.size();
    flows = greater(flows, event.instance);
  }
  for (u32 shard = 0; shard < shards; ++shard) {
    if (!shares[shard].empty()) write_trace(path + '.' + std::to_string(shard), shares[shard]);
  }
  fmt::print("{{\"packets\": {}, \"bytes\": {}, \"flows\": {}}}\n", events.size(), bytes, flows);
}

}  // namespace baleen::bench
