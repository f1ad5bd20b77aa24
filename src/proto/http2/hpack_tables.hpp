#pragma once

#include "base/ascii.hpp"

// The two appendices of RFC 7541. They are texts because a GPU would copy an array to each thread's stack.
namespace baleen::http2 {

constexpr u32 static_entries = 61;

// As "name: value". The first has index 1.
BALEEN_HD inline Bytes static_entry(u32 index) {
  constexpr u32 width = 32;
  const Bytes rows = literal<
      ":authority:                     :method: GET                    :method: POST                   "
      ":path: /                        :path: /index.html              :scheme: http                   "
      ":scheme: https                  :status: 200                    :status: 204                    "
      ":status: 206                    :status: 304                    :status: 400                    "
      ":status: 404                    :status: 500                    accept-charset:                 "
      "accept-encoding: gzip, deflate  accept-language:                accept-ranges:                  "
      "accept:                         access-control-allow-origin:    age:                            "
      "allow:                          authorization:                  cache-control:                  "
      "content-disposition:            content-encoding:               content-language:               "
      "content-length:                 content-location:               content-range:                  "
      "content-type:                   cookie:                         date:                           "
      "etag:                           expect:                         expires:                        "
      "from:                           host:                           if-match:                       "
      "if-modified-since:              if-none-match:                  if-range:                       "
      "if-unmodified-since:            last-modified:                  link:                           "
      "location:                       max-forwards:                   proxy-authenticate:             "
      "proxy-authorization:            range:                          referer:                        "
      "refresh:                        retry-after:                    server:                         "
      "set-cookie:                     strict-transport-security:      transfer-encoding:              "
      "user-agent:                     vary:                           via:                            "
      "www-authenticate:               ">();
  const Bytes row = rows.slice((index - 1) * width, width);
  return row.first(greater(trim_back(row).size(), first_word(row).size() + 1));
}

// The Huffman code is canonical, so two lists define it: how many codes have each length from 0 to 30 bits, and the
// bytes in the order of their codes. The very last code is for the end of the string.
BALEEN_HD inline Bytes code_counts() {
  return literal<
      "\x00\x00\x00\x00\x00\x0a\x1a\x20\x06\x00\x05\x03\x02\x06\x02\x03\x00\x00\x00\x03\x08\x0d\x1a\x1d\x0c\x04"
      "\x0f\x13\x1d\x00\x04">();
}

BALEEN_HD inline Bytes coded_bytes() {
  return literal<
      "\x30\x31\x32\x61\x63\x65\x69\x6f\x73\x74\x20\x25\x2d\x2e\x2f\x33\x34\x35\x36\x37\x38\x39\x3d\x41\x5f\x62"
      "\x64\x66\x67\x68\x6c\x6d\x6e\x70\x72\x75\x3a\x42\x43\x44\x45\x46\x47\x48\x49\x4a\x4b\x4c\x4d\x4e\x4f\x50"
      "\x51\x52\x53\x54\x55\x56\x57\x59\x6a\x6b\x71\x76\x77\x78\x79\x7a\x26\x2a\x2c\x3b\x58\x5a\x21\x22\x28\x29"
      "\x3f\x27\x2b\x7c\x23\x3e\x00\x24\x40\x5b\x5d\x7e\x5e\x7d\x3c\x60\x7b\x5c\xc3\xd0\x80\x82\x83\xa2\xb8\xc2"
      "\xe0\xe2\x99\xa1\xa7\xac\xb0\xb1\xb3\xd1\xd8\xd9\xe3\xe5\xe6\x81\x84\x85\x86\x88\x92\x9a\x9c\xa0\xa3\xa4"
      "\xa9\xaa\xad\xb2\xb5\xb9\xba\xbb\xbd\xbe\xc4\xc6\xe4\xe8\xe9\x01\x87\x89\x8a\x8b\x8c\x8d\x8f\x93\x95\x96"
      "\x97\x98\x9b\x9d\x9e\xa5\xa6\xa8\xae\xaf\xb4\xb6\xb7\xbc\xbf\xc5\xe7\xef\x09\x8e\x90\x91\x94\x9f\xab\xce"
      "\xd7\xe1\xec\xed\xc7\xcf\xea\xeb\xc0\xc1\xc8\xc9\xca\xcd\xd2\xd5\xda\xdb\xee\xf0\xf2\xf3\xff\xcb\xcc\xd3"
      "\xd4\xd6\xdd\xde\xdf\xf1\xf4\xf5\xf6\xf7\xf8\xfa\xfb\xfc\xfd\xfe\x02\x03\x04\x05\x06\x07\x08\x0b\x0c\x0e"
      "\x0f\x10\x11\x12\x13\x14\x15\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f\x7f\xdc\xf9\x0a\x0d\x16">();
}

}  // namespace baleen::http2
