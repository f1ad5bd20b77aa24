// Cuts a TCP connection once a secret passes through it, however that is split among segments.
//
//   baleen run --module leaks.so --option 'leaks.regex=Project \w+ is' -r in.pcap -w out.pcap
#include <baleen/module.hpp>
#include <baleen/patterns.hpp>

using namespace baleen;

struct Leaks {
  static constexpr const char* name = "leaks";

  struct Flow {
    PatternState scans[2];
    bool is_cut;
  };

  struct Event {
    u32 pattern;
    u64 offset;
  };

  PatternSet secrets;
  ModuleCounter cut;

  explicit Leaks(Setup& setup) : cut{setup.counter("connections cut")} {
    std::vector<Pattern> patterns{{.text = "PRIVATE KEY-----", .is_literal = true}};
    for (const std::string& regex : setup.options("regex")) patterns.push_back({regex});
    secrets = {setup.place(compile_patterns(patterns))};
  }

  BALEEN_HD void on_tcp(PacketVisit& packet, Flow& flow) const {
    if (flow.is_cut) packet.drop();
  }

  BALEEN_HD void on_stream(StreamChunk& chunk, Flow& flow) const {
    secrets.scan(flow.scans[chunk.from_client() ? 0 : 1], chunk.bytes(), [&](u32 pattern, u32 end) {
      if (flow.is_cut) return;
      flow.is_cut = true;
      chunk.emit(Event{pattern, chunk.offset() + end});
      chunk.count(cut);
      chunk.reject();
    });
  }

  void report(const Event& event, EventRecord& record) const {
    record.number("pattern", event.pattern);
    record.number("ends_at", event.offset);
  }
};

BALEEN_MODULE(Leaks);
