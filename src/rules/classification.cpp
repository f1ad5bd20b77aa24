#include "rules/classification.hpp"

#include "rules/text.hpp"
#include "rules/text_file.hpp"

namespace baleen {
namespace {

constexpr u32 default_priority = 3;

constexpr std::pair<u32, std::string_view> usual_priorities[] = {
    {1,
     "attempted-admin attempted-user command-and-control credential-theft domain-c2 exploit-kit inappropriate-content "
     "policy-violation shellcode-detect successful-admin successful-user targeted-activity trojan-activity "
     "unsuccessful-user web-application-attack"},
    {2,
     "attempted-dos attempted-recon bad-unknown coin-mining default-login-attempt denial-of-service external-ip-check "
     "misc-attack non-standard-protocol pup-activity rpc-portmap-decode social-engineering successful-dos "
     "successful-recon-largescale successful-recon-limited suspicious-filename-detect suspicious-login "
     "system-call-detect unusual-client-port-connection web-application-activity"},
    {3, "icmp-event misc-activity network-scan not-suspicious protocol-command-decode string-detect unknown"},
    {4, "tcp-connection"},
};

}  // namespace

Classification::Classification(const std::filesystem::path& file) {
  if (file.empty()) {
    for (const auto& [priority, names] : usual_priorities) {
      for (const std::string_view name : split(names, ' ')) classes_.emplace(name, Class{std::string{name}, priority});
    }
    return;
  }
  for (const TextLine& line : logical_lines(read_text_file(file, "classification file"))) {
    const size_t colon = line.text.find(':');
    std::string_view rest = std::string_view{line.text}.substr(colon + 1);
    const std::string_view name = trimmed(take_until(rest, ','));
    const size_t last_comma = rest.rfind(',');  // the description may have others
    try {
      if (colon == std::string::npos || last_comma == std::string_view::npos)
        refuse("it is not 'config classification: name,description,priority'");
      const auto priority = static_cast<u32>(parse_unsigned(trimmed(rest.substr(last_comma + 1)), 255));
      classes_.emplace(lowered(name), Class{std::string{trimmed(rest.substr(0, last_comma))}, priority});
    } catch (const Error& error) {
      refuse("{}:{}: {}", file.string(), line.number, error.what());
    }
  }
}

void Classification::apply(const std::string& class_name, RuleInfo& info) const {
  const auto found = classes_.find(class_name);
  if (!class_name.empty()) info.category = found == classes_.end() ? "Unknown Classtype" : found->second.description;
  if (info.priority == 0) info.priority = found == classes_.end() ? default_priority : found->second.priority;
}

}  // namespace baleen
