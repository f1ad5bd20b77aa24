#include "capture/ports/nfqueue.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <linux/netfilter.h>
#include <linux/netfilter/nfnetlink_queue.h>
#include <linux/netlink.h>

#include <sys/uio.h>

#include <deque>
#include <sstream>

#include "base/cursor.hpp"
#include "capture/ports/ring_slot.hpp"
#include "capture/ports/sockets.hpp"

namespace baleen {
namespace {

// A message of nfnetlink_queue, with one attribute.
template <class Value>
struct QueueMessage {
  nlmsghdr header;
  nfgenmsg subject;
  nlattr attribute;
  Value value;

  QueueMessage(u16 type, u16 queue, u16 attribute_type, const Value& attribute_value)
      : header{sizeof *this, static_cast<u16>(NFNL_SUBSYS_QUEUE << 8 | type), NLM_F_REQUEST},
        subject{AF_UNSPEC, NFNETLINK_V0, htons(queue)},
        attribute{NLA_HDRLEN + sizeof(Value), attribute_type},
        value{attribute_value} {}
};

// Messages are read into a circle of memory, in which their packets stay until they are released.
class NetfilterQueue final : public PacketQueue {
 public:
  NetfilterQueue(const PortSettings& port, bool fails_open)
      : number_{port.netfilter_queue},
        action_{"take netfilter's queue " + std::to_string(number_)},
        most_packets_{port.ring_packets != 0 ? port.ring_packets : 16 * kib},
        socket_{checked(socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_NETFILTER), action_)},
        memory_{32 * mib, action_} {
    bind_to(socket_, sockaddr_nl{AF_NETLINK}, action_);
    set_option(socket_, SOL_SOCKET, SO_RCVBUFFORCE, int{32 * mib}, action_ + ", which takes root or CAP_NET_ADMIN");
    set_option(socket_, SOL_NETLINK, NETLINK_NO_ENOBUFS, 1, action_);
    configure(NFQA_CFG_CMD, nfqnl_msg_config_cmd{NFQNL_CFG_CMD_BIND}, " (does another program have it?)");
    configure(NFQA_CFG_QUEUE_MAXLEN, 0U);
    configure(NFQA_CFG_PARAMS, nfqnl_msg_config_params{htonl(0xffff), NFQNL_COPY_PACKET});
    struct FlagsAndMask {
      u32 flags;
      nlattr next{NLA_HDRLEN + sizeof(u32), NFQA_CFG_MASK};
      u32 mask = htonl(NFQA_CFG_F_FAIL_OPEN);
    };
    QueueMessage flags{NFQNL_MSG_CONFIG, number_, NFQA_CFG_FLAGS,
                       FlagsAndMask{htonl(fails_open ? NFQA_CFG_F_FAIL_OPEN : 0)}};
    flags.attribute.nla_len = NLA_HDRLEN + sizeof(u32);
    ask(flags);
    table_ =
        Descriptor{checked(open("/proc/net/netfilter/nfnetlink_queue", O_RDONLY | O_CLOEXEC),
                           "count the drops of netfilter's queue, which takes root; --user gives that up afterwards")};
  }

  Span<u8> memory() const override { return memory_.bytes(); }
  int descriptor() const override { return *socket_; }

  void start() override {
    drops_before_start_ = kernel_drops();
    tell(QueueMessage{NFQNL_MSG_CONFIG, number_, NFQA_CFG_QUEUE_MAXLEN, htonl(most_packets_)});
  }
  void stop() override { tell(QueueMessage{NFQNL_MSG_CONFIG, number_, NFQA_CFG_QUEUE_MAXLEN, 0U}); }

  // A frame's token is the number that the kernel knows it by.
  u32 receive(std::span<Held> places) override {
    u32 count = 0;
    while (count < places.size() && has_room()) {
      const ssize_t size = recv(*socket_, &memory()[next_], largest_message, MSG_DONTWAIT);
      if (size < 0 && (errno == EAGAIN || errno == EINTR)) break;
      const Bytes message = memory().slice(next_, checked(size, "read netfilter's queue"));
      if (!read_packet(message, places[count])) continue;
      held_.push_back(next_);
      next_ += round_up(message.size(), 16U);
      ++count;
    }
    return count;
  }

  // One verdict serves all packets up to its own.
  u32 release(std::span<const Held> frames) override {
    for (size_t i = 0; i < frames.size(); ++i) {
      if (is_changed(frames[i])) {
        accept_changed(frames[i]);
        continue;
      }
      if (i + 1 < frames.size() && frames[i + 1].is_blocked == frames[i].is_blocked && !is_changed(frames[i + 1]))
        continue;
      const nfqnl_msg_verdict_hdr verdict{htonl(frames[i].is_blocked ? NF_DROP : NF_ACCEPT), frames[i].token};
      tell(QueueMessage{NFQNL_MSG_VERDICT_BATCH, number_, NFQA_VERDICT_HDR, verdict});
    }
    held_.erase(held_.begin(), held_.begin() + std::ssize(frames));
    return 0;
  }

  double fill() const override {
    const u32 bytes = held_.empty() ? 0 : (next_ + memory().size() - held_.front()) % memory().size();
    return std::max(static_cast<double>(held_.size()) / most_packets_, static_cast<double>(bytes) / memory().size());
  }

  // A line has the queue's number, four other figures, and then its drops for a full queue and for a full socket.
  u64 kernel_drops() override {
    std::string text;
    std::array<char, 4096> part{};
    while (const ssize_t size = checked(pread(*table_, part.data(), part.size(), text.size()), action_))
      text.append(part.data(), size);
    std::istringstream lines{text};
    for (std::string line; std::getline(lines, line);) {
      std::array<u64, 7> figures{};
      std::istringstream words{line};
      for (u64& figure : figures) words >> figure;
      if (figures[0] == number_) return figures[5] + figures[6] - drops_before_start_;
    }
    return 0;
  }

 private:
  static constexpr u32 largest_message = 68 * kib;

  template <class Message>
  void tell(const Message& message) const {
    checked(send(*socket_, &message, sizeof message, 0), "answer netfilter's queue");
  }

  static bool is_changed(const Held& held) { return held.is_replaced && !held.is_blocked; }

  // An attribute's length has 16 bits, which the very longest IP packets exceed.
  void accept_changed(const Held& held) const {
    const Bytes packet = held.record.frame;
    const bool fits = NLA_HDRLEN + packet.size() <= 0xffff;
    QueueMessage message{NFQNL_MSG_VERDICT, number_, NFQA_VERDICT_HDR,
                         nfqnl_msg_verdict_hdr{htonl(fits ? NF_ACCEPT : NF_DROP), held.token}};
    if (!fits) return tell(message);
    nlattr payload{static_cast<u16>(NLA_HDRLEN + packet.size()), NFQA_PAYLOAD};
    message.header.nlmsg_len += payload.nla_len;
    const iovec parts[]{
        {&message, sizeof message}, {&payload, sizeof payload}, {const_cast<u8*>(packet.data()), packet.size()}};
    checked(writev(*socket_, parts, std::size(parts)), "answer netfilter's queue");
  }

  // Until the queue's length is 0, packets can come between. They are dropped, as they would be with no sensor.
  template <class Message>
  void ask(Message message, const std::string& hint = "") {
    message.header.nlmsg_flags |= NLM_F_ACK;
    tell(message);
    for (const auto& header = *reinterpret_cast<const nlmsghdr*>(memory().data());;) {
      const Bytes answer = memory().first(checked(recv(*socket_, memory().data(), largest_message, 0), action_));
      if (header.nlmsg_type == NLMSG_ERROR) {
        errno = -reinterpret_cast<const nlmsgerr*>(&answer[NLMSG_HDRLEN])->error;
        checked(-errno, action_ + hint);
        return;
      }
      if (Held early; read_packet(answer, early)) {
        const nfqnl_msg_verdict_hdr verdict{htonl(NF_DROP), early.token};
        tell(QueueMessage{NFQNL_MSG_VERDICT, number_, NFQA_VERDICT_HDR, verdict});
      }
    }
  }

  template <class Value>
  void configure(u16 attribute, const Value& value, const std::string& hint = "") {
    ask(QueueMessage{NFQNL_MSG_CONFIG, number_, attribute, value}, hint);
  }

  bool has_room() {
    const bool is_behind = !held_.empty() && next_ <= held_.front();
    if (is_behind) return next_ + largest_message < held_.front();
    if (next_ + largest_message <= memory().size()) return true;
    if (!held_.empty() && held_.front() <= largest_message) return false;
    next_ = 0;
    return true;
  }

  // False for any other message, such as the complaint about a verdict on packets that left with their interface.
  static bool read_packet(Bytes message, Held& place) {
    if (reinterpret_cast<const nlmsghdr*>(message.data())->nlmsg_type != (NFNL_SUBSYS_QUEUE << 8 | NFQNL_MSG_PACKET))
      return false;
    place = {{message.from(message.size()), wall_clock_us(), 0, raw_ip_link}};
    for (Bytes rest = message.from(NLMSG_HDRLEN + sizeof(nfgenmsg)); rest.size() >= NLA_HDRLEN;) {
      const auto& attribute = *reinterpret_cast<const nlattr*>(rest.data());
      const Bytes value = rest.first(attribute.nla_len).from(NLA_HDRLEN);
      if (attribute.nla_type == NFQA_PACKET_HDR) place.token = *reinterpret_cast<const u32*>(value.data());
      if (attribute.nla_type == NFQA_PAYLOAD) place.record.frame = value;
      if (attribute.nla_type == NFQA_CAP_LEN) place.record.wire_size = Cursor{value}.be32();  // only if it was cut
      rest = rest.from(round_up<u32>(NLA_HDRLEN + value.size(), NLA_ALIGNTO));
    }
    place.record.wire_size = greater(place.record.wire_size, place.record.frame.size());
    return true;
  }

  u16 number_;
  std::string action_;
  u32 most_packets_;
  Descriptor socket_;
  Descriptor table_;  // only root may open it
  Mapping memory_;
  u32 next_ = 0;
  std::deque<u32> held_;  // where each message starts, the oldest first
  u64 drops_before_start_ = 0;
};

}  // namespace

PacketQueues open_nfqueue(const PortSettings& port, bool fails_open) {
  PacketQueues queues;
  queues.push_back(std::make_unique<NetfilterQueue>(port, fails_open));
  return queues;
}

}  // namespace baleen
