#include "output/module_event.hpp"

#include "output/eve/record.hpp"

namespace baleen {
namespace {

class JsonRecord final : public EventRecord {
 public:
  explicit JsonRecord(JsonWriter& out) : out_{out} {}

  void number(std::string_view key, u64 value) override { out_.any_key(key).number(value); }
  void text(std::string_view key, std::string_view value) override { out_.any_key(key).text(bytes_of(value)); }
  void truth(std::string_view key, bool value) override { out_.any_key(key).truth(value); }

 private:
  JsonWriter& out_;
};

}  // namespace

void append_module_event(const chain::Emitted& event, const chain::Chain& chain, JsonWriter& out) {
  const chain::Link& link = chain.layout().links()[event.module];
  const Endpoints& ends = event.ends;
  out.open_object();
  out.key("timestamp").word(iso_time(event.stamp.time_us).view());
  if (event.totals.first_packet != 0) out.key("flow_id").number(flow_id(event.totals));
  if (const std::vector<std::string>& interfaces = chain.interfaces(); !interfaces.empty()) {
    const u64 number = event.stamp.number != 0 ? event.stamp.number : event.totals.first_number();
    out.key("in_iface").text(bytes_of(interfaces[number % interfaces.size()]));
  } else if (event.stamp.number != 0) {
    out.key("pcap_cnt").number(event.stamp.number);
  }
  out.key("event_type").text(bytes_of(link.kind.name));
  if (event.totals.first_packet != 0) out.key("direction").word(event.from_client ? "to_server" : "to_client");
  if (ends.ip_version != 0) {
    eve::put_addresses(out, ends);
    out.key("proto").word(protocol_name(ends.protocol));
  }
  out.any_key(link.kind.name).open_object();
  JsonRecord record{out};
  chain.instance(link).report(event, record);
  out.close_object();
  out.close_line();
}

}  // namespace baleen
