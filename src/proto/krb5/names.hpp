#pragma once

#include "proto/description.hpp"
#include "proto/krb5/fields.hpp"

namespace baleen::krb5 {

// From IANA's registry.
inline constexpr NamedNumber encryption_names[] = {{1, "des-cbc-crc"},
                                                   {2, "des-cbc-md4"},
                                                   {3, "des-cbc-md5"},
                                                   {5, "des3-cbc-md5"},
                                                   {7, "des3-cbc-sha1"},
                                                   {16, "des3-cbc-sha1-kd"},
                                                   {17, "aes128-cts-hmac-sha1-96"},
                                                   {18, "aes256-cts-hmac-sha1-96"},
                                                   {19, "aes128-cts-hmac-sha256-128"},
                                                   {20, "aes256-cts-hmac-sha384-192"},
                                                   {23, "rc4-hmac"},
                                                   {24, "rc4-hmac-exp"},
                                                   {25, "camellia128-cts-cmac"},
                                                   {26, "camellia256-cts-cmac"},
                                                   {65, "subkey-keymaterial"}};

}  // namespace baleen::krb5
