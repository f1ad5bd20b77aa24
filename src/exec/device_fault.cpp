#include "exec/device_fault.hpp"

#include "exec/gpu.hpp"

namespace baleen {

void fail_on_purpose(Backend backend) {
  if constexpr (gpu::built) {
    if (backend == Backend::gpu) gpu::trap();
  }
  throw DeviceFault("the back end failed, as --inject-fault asked");
}

}  // namespace baleen
