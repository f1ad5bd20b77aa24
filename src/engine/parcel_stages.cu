#include "engine/parcel_stages.hpp"
#include "exec/kernel.cuh"

BALEEN_KERNEL(baleen::MeasureFrames);
BALEEN_KERNEL(baleen::PackPackets);
BALEEN_KERNEL(baleen::UnpackPackets);
