#include "modules/builtin_modules.hpp"

#include "modules/cipher/cipher.hpp"
#include "modules/classify/classifier.hpp"
#include "modules/filter/filter.hpp"
#include "modules/firewall/firewall.hpp"

namespace baleen {

std::vector<chain::ModuleKind> builtin_modules() {
  using chain::kind_of;
  return {kind_of<filter::Filter>(),  kind_of<firewall::Firewall>(), kind_of<classify::Classifier>(),
          kind_of<cipher::Encrypt>(), kind_of<cipher::Decrypt>(),    kind_of<NoModule>()};
}

}  // namespace baleen
