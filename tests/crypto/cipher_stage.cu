#include "crypto/cipher_stage.hpp"
#include "exec/kernel.cuh"

BALEEN_KERNEL(baleen::test::RunCiphers);
