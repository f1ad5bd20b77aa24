#include "rules/image_writer.hpp"

#include <unordered_map>

#include "rules/prefilter.hpp"

namespace baleen {
namespace {

class ImageWriter {
 public:
  ImageWriter(const RuleSettings& settings, ImageBuilder& image)
      : settings_{settings}, image_{image}, views_of_field_(field_count) {
    layout_.recursion_limit = settings.recursion_limit;
    view_of({{Field::payload}});
    view_of({{Field::stream}});
  }

  void add(const RuleDraft& draft, u32 pair) {
    Rule rule = draft.rule;
    rule.pair = pair;
    rule.source = write_end(draft.source, draft.ip_version);
    rule.destination = write_end(draft.destination, draft.ip_version);
    rule.step_tests = write_all<Instruction>(draft.step_tests, [&](const StepTest& test) {
      return std::visit([&](const auto& operation) { return StepInstructions::store(operation_of(operation), image_); },
                        test);
    });
    std::vector<u32> views;
    rule.clauses = write_all<Clause>(draft.clauses, [&](const DraftClause& clause) {
      views.push_back(view_of(clause));
      Clause written{write_all<Instruction>(clause.tests, [&](const BufferTest& test) { return write_test(test); }),
                     views.back(), clause.absence, clause.buffer.milestone == milestone::body};
      if (clause.tests_magic()) std::swap(written.instructions, written.magic_tests);
      return written;
    });
    rule.flowbits = write_all<Flowbit>(draft.flowbits, [&](const DraftFlowbit& flowbit) {
      return Flowbit{flowbit.kind, write_all<u32>(flowbit.names, [&](const std::string& name) {
                       return bits_.try_emplace(name, bits_.size()).first->second;
                     })};
    });
    rule.flowints =
        write_all<Flowint>(draft.flowints, [&](const DraftFlowint& flowint) { return operation_of(flowint); });
    rule.captures = write_all<Capture>(draft.captures, [&](const DraftCapture& capture) {
      return Capture{image_.add(capture.words), capture.variable};
    });
    rule.session_tags = write_tags(draft.info.tags);
    layout_.defers_lookups = layout_.defers_lookups || rule.defers_lookups;
    if (rule.milestones != 0) layout_.inspected |= rule.protocols;
    if (rule.on_stream) layout_.fields.add(Field::stream);
    for (const DraftClause& clause : draft.clauses) want(clause.buffer.field, draft);
    prefilter_.add(static_cast<u32>(rules_.size()), draft, views);
    rules_.push_back(rule);
  }

  RuleImage finish() {
    prefilter_.write(views_, layout_, image_);
    layout_.rules = image_.add(rules_);
    layout_.views = image_.add(views_);
    layout_.views_of_field = write_all<Ref<u32>>(views_of_field_, [&](const auto& views) { return image_.add(views); });
    layout_.flowbit_words = static_cast<u32>((bits_.size() + 31) / 32);
    layout_.flowint_words = static_cast<u32>(counters_.size()) * Flowint::word_count;
    return layout_;
  }

  std::vector<std::string> flowbit_names() const { return by_number(bits_); }
  std::vector<std::string> flowint_names() const { return by_number(counters_); }

 private:
  static std::vector<std::string> by_number(const std::map<std::string, u32>& numbers) {
    std::vector<std::string> names(numbers.size());
    for (const auto& [name, number] : numbers) names[number] = name;
    return names;
  }

  void want(Field field, const RuleDraft& draft) {
    layout_.fields.add(field);
    AuditScope& audits = layout_.audits;
    if (field == Field::packet_anomalies && draft.ip_version != 6) audits.ipv4 = true;
    for (const auto& [protocol, anomaly] : draft.events) layout_.events.add(protocol, anomaly);
    if (field != Field::message_anomalies) return;
    for (u32 protocol = 0; protocol < first_dialogue; ++protocol) {
      if (draft.rule.protocols.has(static_cast<AppProtocol>(protocol)))
        audits.milestones[protocol] |= draft.rule.milestones;
    }
    audits.directions |= draft.rule.directions;
  }

  // The device needs only those of sessions.
  Ref<Tag> write_tags(std::vector<Tag> tags) {
    if (std::erase_if(tags, [](const Tag& tag) { return tag.scope != Tag::Scope::session; }) > 0)
      layout_.tags_hosts = true;
    if (!tags.empty()) layout_.tags_sessions = true;
    return image_.add(tags);
  }

  template <class Item, class Source, class Convert>
  Ref<Item> write_all(const std::vector<Source>& sources, const Convert& convert) {
    std::vector<Item> items;
    items.reserve(sources.size());
    for (const Source& source : sources) items.push_back(convert(source));
    return image_.add(items);
  }

  Instruction write_test(const BufferTest& test) {
    return std::visit([&](const auto& draft) { return BufferInstructions::store(operation_of(draft), image_); }, test);
  }

  Content operation_of(const DraftContent& draft) {
    Content content = draft.operation;
    content.pattern = image_.add(bytes_of(draft.pattern));
    return content;
  }

  Pcre operation_of(const DraftPcre& draft) {
    Pcre pcre = draft.operation;
    const std::vector<u32>& words = draft.regex->words;
    const auto [program, fresh] =
        programs_.try_emplace({reinterpret_cast<const char*>(words.data()), words.size() * sizeof(u32)});
    if (fresh) program->second = image_.add(words);
    pcre.program = program->second;
    return pcre;
  }

  Flowint operation_of(const DraftFlowint& draft) {
    const auto number_of = [&](const std::string& name) {
      return counters_.try_emplace(name, counters_.size()).first->second;
    };
    Flowint flowint = draft.operation;
    flowint.counter = number_of(draft.name);
    if (flowint.operand_is_counter) flowint.operand = number_of(draft.operand_name);
    return flowint;
  }

  FieldNumber operation_of(const DraftNumber& draft) { return {image_.add(draft.ranges), draft.negated}; }

  static SetLookup operation_of(const DraftSetLookup& draft) { return draft.operation; }

  AddressLookup operation_of(const DraftAddressLookup& draft) {
    AddressLookup lookup = draft.operation;
    lookup.ranges = image_.add(draft.ranges);
    return lookup;
  }

  Checksum operation_of(Checksum checksum) const {
    checksum.trusted = settings_.trusts_checksums;
    return checksum;
  }

  template <class Operation>
  static Operation operation_of(const Operation& operation) {
    return operation;
  }

  u32 view_of(const DraftClause& clause) {
    const auto [view, fresh] = view_ids_.try_emplace({clause.buffer.field, clause.transforms}, views_.size());
    if (fresh) {
      views_.push_back({write_all<Transform>(clause.transforms, [&](const DraftTransform& draft) {
        return Transform{draft.kind, draft.mode, draft.offset, draft.size, image_.add(draft.words)};
      })});
      views_of_field_[static_cast<u32>(clause.buffer.field)].push_back(view->second);
    }
    return view->second;
  }

  template <class T, class Convert>
  Ref<Interval<T>> write_intervals(const ValueSet::Intervals& intervals, const Convert& convert) {
    return write_all<Interval<T>>(
        intervals, [&](const auto& interval) { return Interval<T>{convert(interval.first), convert(interval.last)}; });
  }

  EndFilter write_end(const DraftEnd& end, u8 ip_version) {
    using Value = ValueSet::Value;
    const auto [addresses, fresh_addresses] = sets_.try_emplace(end.addresses);
    if (fresh_addresses) {
      addresses->second.ipv4 =
          write_intervals<u32>(end.addresses->families[0], [](Value v) { return static_cast<u32>(v); });
      addresses->second.ipv6 = write_intervals<Address>(
          end.addresses->families[1], [](Value v) { return Address{static_cast<u64>(v >> 64), static_cast<u64>(v)}; });
    }
    const auto [ports, fresh_ports] = sets_.try_emplace(end.ports);
    const ValueSet::Intervals& listed = end.ports->families[0];
    if (fresh_ports && (listed[0].first != 0 || listed[0].last != 0xffff)) {
      ports->second.ports = write_intervals<u16>(listed, [](Value v) { return static_cast<u16>(v); });
    }
    EndFilter filter{addresses->second.ipv4, addresses->second.ipv6, ports->second.ports};
    if (ip_version == 4) filter.ipv6 = {};
    if (ip_version == 6) filter.ipv4 = {};
    return filter;
  }

  const RuleSettings& settings_;
  ImageBuilder& image_;
  RuleImage layout_;
  PrefilterBuilder prefilter_;
  std::vector<Rule> rules_;
  std::vector<View> views_;
  std::vector<std::vector<u32>> views_of_field_;
  std::map<std::pair<Field, std::vector<DraftTransform>>, u32> view_ids_;
  std::map<const ValueSet*, EndFilter> sets_;
  std::unordered_map<std::string_view, Ref<u32>> programs_;  // by their bytes
  std::map<std::string, u32> bits_;
  std::map<std::string, u32> counters_;
};

}  // namespace

void write_image(const std::vector<const RuleDraft*>& drafts, const RuleSettings& settings, ImageBuilder& image,
                 RuleSet& set) {
  ImageWriter writer{settings, image};
  std::vector<u32> rule_of_pair;
  for (u32 i = 0; i < drafts.size(); ++i) {
    writer.add(*drafts[i], drafts[i]->request_half ? static_cast<u32>(rule_of_pair.size()) : Rule::no_pair);
    if (drafts[i]->request_half) rule_of_pair.push_back(i);
  }
  for (u32 pair = 0; pair < rule_of_pair.size(); ++pair) writer.add(*drafts[rule_of_pair[pair]]->request_half, pair);
  set.flowbit_names = writer.flowbit_names();
  set.flowint_names = writer.flowint_names();
  set.layout = writer.finish();
  set.layout.rule_of_pair = image.add(rule_of_pair);
}

}  // namespace baleen
