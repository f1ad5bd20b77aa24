#include "decode/layer_stages.hpp"
#include "exec/kernel.cuh"

BALEEN_KERNEL(baleen::DecodeLinks);
BALEEN_KERNEL(baleen::DecodeNetworks);
BALEEN_KERNEL(baleen::DecodeTransports);
