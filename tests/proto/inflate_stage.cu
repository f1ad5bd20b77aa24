#include "exec/kernel.cuh"
#include "proto/inflate_stage.hpp"

BALEEN_KERNEL(baleen::test::InflateOne);
