#include "exec/kernel.cuh"
#include "modules/detect/scan_stages.hpp"

BALEEN_KERNEL(baleen::LabelTiles);
BALEEN_KERNEL(baleen::ScanShortTiles);
BALEEN_KERNEL(baleen::ScanLongTiles);
BALEEN_KERNEL(baleen::ScanFewTiles);
BALEEN_KERNEL(baleen::OfferHits);
BALEEN_KERNEL(baleen::OfferUnfiltered);
