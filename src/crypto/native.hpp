#pragma once

// Each cipher has two forms with the same signatures. The portable one is the GPU's, and also compiles for the host,
// where tests compare it with OpenSSL's.
namespace baleen::crypto {

namespace portable {}
namespace openssl {}

#ifdef __CUDA_ARCH__
namespace native = portable;
#else
namespace native = openssl;
#endif

}  // namespace baleen::crypto
