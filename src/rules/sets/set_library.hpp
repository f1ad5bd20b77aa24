#pragma once

#include <set>

#include "rules/rule_draft.hpp"
#include "rules/rule_set.hpp"
#include "rules/sets/dataset_file.hpp"

namespace baleen {

// Reads each set that rules name into the image, once and only when one does.
class SetLibrary {
 public:
  // What was read is noted in `rules`.
  SetLibrary(const SetSettings& settings, RuleSet& rules, ImageBuilder& image)
      : settings_{settings}, rules_{rules}, image_{image} {}

  // Every rule is shown here before any is linked, since one that changes a set bears on all that read it.
  void survey(const RuleDraft& draft);

  // Points the rule's lookups at their sets. Rules come in the order of their files, in which the first to name a
  // dataset defines it. Throws Error or Unsupported.
  void link(RuleDraft& draft, const std::filesystem::path& rule_file);

  Ref<PublicSuffixes> public_suffixes() const { return public_suffixes_; }

 private:
  // A failure is kept as well, so that a bad file is not read again for each rule.
  template <class T>
  struct Once {
    std::optional<T> value;
    std::string fault;

    template <class Make>
    const T& get(const Make& make);
  };

  struct Dataset {
    KeySet keys;
    std::shared_ptr<SetContexts> contexts;
  };

  struct Definition {
    DatasetOptions options;
    std::filesystem::path rule_folder;
    Once<Dataset> dataset;
    std::optional<u32> place_on_host;  // among the changing sets
  };

  void link_tests(RuleDraft& draft, RuleInfo& info, const std::filesystem::path& rule_file);
  void link_dataset(DraftSetLookup& lookup, RuleInfo& info, const std::filesystem::path& rule_file);
  void keep_on_host(const std::string& name, Definition& definition, const Dataset& dataset);
  void link_addresses(DraftAddressLookup& lookup);
  void link_magic(const DraftClause& clause, RuleInfo& info);
  void link_public_suffixes();
  void check_writing(const DatasetOptions& options) const;
  Definition& define(const DraftSetLookup& lookup, const std::filesystem::path& rule_file);
  Dataset load(const std::string& set_name, const Definition& definition);

  const SetSettings& settings_;
  RuleSet& rules_;
  ImageBuilder& image_;
  std::set<std::string> changing_;
  std::map<std::string, Definition> definitions_;
  Once<std::map<std::string, AddressMap>> reputations_;
  Once<AddressMap> countries_;
  Once<std::string> magic_file_;
  Ref<PublicSuffixes> public_suffixes_;
};

}  // namespace baleen
