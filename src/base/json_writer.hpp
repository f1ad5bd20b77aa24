#pragma once

#include <charconv>
#include <string>

#include "base/span.hpp"

namespace baleen {

constexpr std::string_view hex_digits = "0123456789abcdef";

// Appends JSON to a text as it goes, since a tree for each of a million records a second would cost too much. A value
// follows a key, or stands in an array. Each is written with a comma after it, which the next closing takes back.
class JsonWriter {
 public:
  std::string_view written() const { return {buffer_.data(), size_}; }
  void clear() { size_ = 0; }

  // The name needs no escapes.
  [[gnu::always_inline]] JsonWriter& key(std::string_view name) {
    put('"', name, "\":");
    return *this;
  }

  JsonWriter& any_key(std::string_view name) {
    text(bytes_of(name));
    buffer_[size_ - 1] = ':';
    return *this;
  }

  void open_object() { put('{'); }
  void close_object() { close('}'); }
  void open_array() { put('['); }
  void close_array() { close(']'); }
  void close_line() {
    close_object();
    buffer_[size_ - 1] = '\n';
  }

  void number(u64 value) {
    constexpr size_t most_digits = 20;
    char* start = room(most_digits);
    size_ += std::to_chars(start, start + most_digits, value).ptr - start;
    put(',');
  }
  void truth(bool value) { json(value ? "true" : "false"); }
  // It needs no escapes.
  void word(std::string_view text) { put('"', text, "\","); }
  // A value, or some members, already in JSON.
  void json(std::string_view text) {
    put(text);
    put(',');
  }

  // Any bytes. As in Suricata, if they are not UTF-8, each beyond ASCII reads as \xNN.
  void text(Bytes bytes);
  // Dots stand for all but line ends and the visible part of ASCII.
  void printable(Bytes bytes);
  void hex(Bytes bytes, bool with_colons = false);

  // Room for a value that has to be put together before it is written. It lasts until the next call.
  Span<u8> scratch(u32 size) {
    if (scratch_.size() < size) scratch_.resize(size);
    return {scratch_.data(), size};
  }

 private:
  char* room(size_t size) {
    if (size_ + size > buffer_.size()) [[unlikely]]
      grow(size);
    return buffer_.data() + size_;
  }
  void put(char letter) {
    *room(1) = letter;
    ++size_;
  }
  // Inlined, the copy of a key is a few stores.
  [[gnu::always_inline]] void put(std::string_view text) { size_ += text.copy(room(text.size()), text.size()); }
  [[gnu::always_inline]] void put(char before, std::string_view text, std::string_view after) {
    put(before);
    put(text);
    put(after);
  }
  void close(char bracket) {
    if (buffer_[size_ - 1] == ',') --size_;
    put(bracket);
    put(',');
  }
  void grow(size_t size);
  void put_hex(u8 byte);
  void put_escaped(u8 byte);

  std::string buffer_;
  size_t size_ = 0;
  std::vector<u8> scratch_;
};

}  // namespace baleen
