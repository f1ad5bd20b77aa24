#include "exec/kernel.cuh"
#include "proto/plain_headers_stage.hpp"

BALEEN_KERNEL(baleen::test::FindPlainHeaders);
