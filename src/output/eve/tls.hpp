#pragma once

#include "output/eve/record.hpp"
#include "proto/tls/flight.hpp"
#include "proto/tls/hello.hpp"

namespace baleen::eve {

class TlsFormat {
 public:
  // As in Suricata, only a handshake that has a certificate, is resumed, or is of TLS 1.3 is written.
  void write(const Record& record, const EveTlsSettings& settings);
  // The member `tls` of an alert.
  void put_context(const Record& record);

 private:
  struct Side {
    tls::Flight flight;
    tls::Hello hello;
    std::vector<u8> joined;

    void read(Bytes records, bool is_client);
  };

  void read(const Record& record);
  bool hides_certificates() const;
  bool is_resumed() const;
  void put_handshake(const Record& record, const EveTlsSettings& settings) const;
  void put_fingerprints(const Record& record, const EveTlsSettings& settings) const;

  Side client_;
  Side server_;
  EveTlsSettings extended_ = EveTlsSettings::extended();
};

}  // namespace baleen::eve
