#include "modules/cipher/cipher.hpp"

BALEEN_KERNEL(baleen::chain::HookStage<baleen::cipher::Encrypt>);
BALEEN_KERNEL(baleen::chain::HookStage<baleen::cipher::Decrypt>);
