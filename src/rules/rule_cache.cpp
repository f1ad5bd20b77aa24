#include "rules/rule_cache.hpp"

#include <fmt/format.h>
#include <openssl/sha.h>

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <cstdlib>
#include <sstream>

#include "base/staged_file.hpp"
#include "rules/text_file.hpp"

namespace baleen {

// The bindings stop the build if one of these types gains a member that is not stored.

template <class Archive>
void serialize(Archive& archive, Threshold& threshold) {
  auto& [kind, track, count, seconds, multiplier] = threshold;
  archive(kind, track, count, seconds, multiplier);
}

template <class Archive>
void serialize(Archive& archive, Interval<Address>& interval) {
  archive(cereal::binary_data(&interval, sizeof interval));
}

template <class Archive>
void serialize(Archive& archive, Suppression& suppression) {
  auto& [track, families] = suppression;
  archive(track, families[0], families[1]);
}

template <class Archive>
void serialize(Archive& archive, AlertContext& context) {
  auto& [key, entries] = context;
  archive(key, entries);
}

template <class Archive>
void serialize(Archive& archive, FileRequest& request) {
  auto& [scope, uploads, downloads] = request;
  archive(scope, uploads, downloads);
}

template <class Archive>
void serialize(Archive& archive, RateFilter& filter) {
  auto& [rate, action, timeout, rejection] = filter;
  archive(rate, action, timeout, rejection);
}

template <class Archive>
void serialize(Archive& archive, SharedBit& bit) {
  auto& [kind, name, track, seconds] = bit;
  archive(kind, name, track, seconds);
}

template <class Archive>
void serialize(Archive& archive, SetAccess& access) {
  auto& [kind, set, lookup] = access;
  archive(kind, set, cereal::binary_data(&lookup, sizeof lookup));
}

template <class Archive>
void serialize(Archive& archive, Tag& tag) {
  auto& [scope, metric, count] = tag;
  archive(scope, metric, count);
}

template <class Archive>
void serialize(Archive& archive, ChangingSet& set) {
  auto& [name, type, at_start, save_path, is_changed_by_rules] = set;
  archive(name, type, cereal::binary_data(&at_start, sizeof at_start), save_path, is_changed_by_rules);
}

template <class Archive>
void serialize(Archive& archive, RuleInfo& info) {
  auto& [gid, sid, revision, priority, action, target, silent, message, category, frame, files_to_store, metadata,
         thresholds, suppressions, contexts, rate_filters, shared_bits, set_accesses, tags, captured_names,
         flowvar_tests, magic_file, bypasses, rejection] = info;
  archive(gid, sid, revision, priority, action, target, silent, message, category, frame, files_to_store, metadata,
          thresholds, suppressions, contexts, rate_filters, shared_bits, set_accesses, tags, captured_names,
          flowvar_tests, magic_file, bypasses, rejection);
}

template <class Archive>
void serialize(Archive& archive, SkippedRule& rule) {
  auto& [file, line, sid, invalid, cause] = rule;
  archive(file, line, sid, invalid, cause);
}

template <class Archive>
void serialize(Archive& archive, RuleSet& rules) {
  auto& [bytes, layout, infos, skipped, flowbit_names, flowbits_never_set, suppressions, notices, data_files,
         flowint_names, changing_sets, dataset_types] = rules;
  archive(bytes, cereal::binary_data(&layout, sizeof layout), infos, skipped, flowbit_names, flowbits_never_set,
          suppressions, notices, data_files.digests, flowint_names, changing_sets, dataset_types);
}

namespace {

namespace fs = std::filesystem;

void describe(const SetSettings& sets, cereal::BinaryOutputArchive& archive) {
  const auto& [data_folder, datasets, may_write, may_write_anywhere, categories, reputations, geoip, magic, suffixes,
               edits] = sets;
  archive(data_folder.string(), datasets, may_write, may_write_anywhere, categories.string(), geoip.string(),
          magic.string(), suffixes.string(), std::vector<std::string>{reputations.begin(), reputations.end()}, edits);
}

std::string name_for(const std::vector<RuleText>& texts, const RuleSettings& settings) {
  const auto& [files, address_groups, port_groups, classification_file, threshold_file, action_order, recursion_limit,
               trusts_checksums, allows_ja3, allows_ja4, prefers_snort, sets] = settings;
  static const std::string program = digest_of(read_file("/proc/self/exe", "program"));
  std::ostringstream inputs;
  cereal::BinaryOutputArchive archive{inputs};
  archive(program, address_groups, port_groups, action_order, recursion_limit,
          classification_file.empty() ? "" : digest_of(read_file(classification_file, "classification file")));
  archive(trusts_checksums, allows_ja3, allows_ja4, prefers_snort);
  describe(sets, archive);
  if (!threshold_file.empty()) archive(threshold_file.string(), digest_of(read_file(threshold_file, "threshold file")));
  for (const RuleText& text : texts) archive(text.file, digest_of(text.text));
  const std::string digest = digest_of(inputs.view());
  return fmt::format("{:02x}", fmt::join(bytes_of(digest), ""));
}

// Another process may be doing the same, so a file that has vanished is no fault.
void remove_oldest(const fs::path& folder) {
  std::error_code ignored;
  std::vector<std::tuple<fs::file_time_type, u64, fs::path>> files;
  for (const fs::directory_entry& entry : fs::directory_iterator{folder, ignored}) {
    const u64 size = entry.file_size(ignored);
    if (!ignored) files.emplace_back(entry.last_write_time(ignored), size, entry.path());
  }
  std::ranges::sort(files, std::greater{});
  u64 total = 0;
  for (size_t rank = 0; const auto& [time, size, path] : files) {
    total += size;
    ++rank;
    if (rank > RuleCacheEntry::most_entries || (rank > 1 && total > RuleCacheEntry::most_bytes))
      fs::remove(path, ignored);
  }
}

}  // namespace

RuleCacheEntry::RuleCacheEntry(const fs::path& folder, const std::vector<RuleText>& texts, const RuleSettings& settings)
    : path_{folder / name_for(texts, settings)} {}

// A file is the rules, and then a digest of its name and of them.
std::optional<RuleSet> RuleCacheEntry::load() const {
  std::string stored;
  try {
    stored = read_file(path_, "cache");
  } catch (const Error&) {
    return std::nullopt;
  }
  const std::string_view body = std::string_view{stored}.substr(0, stored.size() - SHA256_DIGEST_LENGTH);
  if (stored.substr(body.size()) != digest_of(path_.filename().string() + digest_of(body))) return std::nullopt;

  std::istringstream stream{std::move(stored)};
  RuleSet rules;
  cereal::BinaryInputArchive{stream}(rules);
  if (!rules.data_files.are_unchanged()) return std::nullopt;
  std::error_code read_only;
  fs::last_write_time(path_, fs::file_time_type::clock::now(), read_only);
  return rules;
}

void RuleCacheEntry::store(const RuleSet& rules) const {
  std::ostringstream body;
  cereal::BinaryOutputArchive{body}(rules);

  // Rules can be confidential.
  std::error_code error;
  if (fs::create_directories(path_.parent_path(), error))
    fs::permissions(path_.parent_path(), fs::perms::owner_all, error);
  if (error) throw Error(fmt::format("cannot write to {}: {}", path_.parent_path().string(), error.message()));
  body << digest_of(path_.filename().string() + digest_of(body.view()));
  replace_file(path_, body.view());
  remove_oldest(path_.parent_path());
}

fs::path rule_cache_folder() {
  for (const auto& [variable, below] : {std::pair{"XDG_CACHE_HOME", "baleen/rules"}, {"HOME", ".cache/baleen/rules"}}) {
    const char* base = std::getenv(variable);
    if (base != nullptr && base[0] == '/') return fs::path{base} / below;
  }
  return {};
}

}  // namespace baleen
