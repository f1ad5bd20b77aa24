#include "framework/modules.hpp"

namespace baleen::bench {

BALEEN_MODULE(Splitter);
BALEEN_MODULE(Digester);
BALEEN_MODULE(StreamDrain);

}  // namespace baleen::bench
