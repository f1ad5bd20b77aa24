#include "modules/filter/filter.hpp"

#include <iostream>

#include "modules/filter/expression.hpp"
#include "modules/filter/hierarchy.hpp"
#include "modules/filter/packet_line.hpp"

namespace baleen::filter {

Filter::Filter(Setup& setup)
    : programs_{setup.place(Expression{setup.option("expression")}.image())},
      prints_{setup.flag("print")},
      counts_protocols_{setup.flag("stats")},
      taken_{setup.counter("packets taken")},
      unfit_{setup.fault_counter("packets left out: the expression does not apply to their link type")} {
  if (counts_protocols_) protocols_ = setup.table("filter.protocols", 128 * kib);
}

void Filter::on_host(const Packet& packet) const {
  thread_local std::string line;
  line.clear();
  append_packet_line(packet, line);
  std::cout << line;
}

void Filter::finish(std::ostream& out) const {
  if (!counts_protocols_) return;
  std::vector<PathCount> counts;
  for (const auto& [key, packets] : protocols_.entries()) {
    if (key.low == of_packets) counts.push_back({key.high, packets, protocols_.find({key.high, of_bytes}).value_or(0)});
  }
  out << hierarchy_text(span_of(counts));
}

}  // namespace baleen::filter
