// The value of every signal, and which units must be evaluated again because one of their inputs has changed.
//
// A unit's outputs are one word, from which a Bus takes many bits at a time. LUTs take single bits, which is quicker
// from bytes, so the outputs that they read are kept a second time, a byte for each.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <vector>

enum : uint32_t { kConstantsUnit, kClockUnit, kFirstInputUnit };
constexpr uint32_t kUnitBits = 64;

constexpr uint64_t LowBits(uint32_t count) { return count == 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1; }

struct Signal {
  uint32_t unit, bit;

  bool operator==(const Signal& other) const { return unit == other.unit && bit == other.bit; }
};

// Up to 64 signals, read as a number.
struct Bus {
  // The bits that come from one unit and move by the same distance.
  struct Piece {
    uint32_t unit, rotation;
    uint64_t mask;
  };

  uint32_t width = 0;
  uint64_t constant = 0;
  std::vector<Piece> pieces;

  void Append(Signal signal) {
    const uint32_t place = width++, rotation = (place - signal.bit) % 64;
    if (signal.unit == kConstantsUnit) {
      constant |= uint64_t{signal.bit == 1} << place;
      return;
    }
    auto piece = std::find_if(pieces.begin(), pieces.end(),
                              [&](const Piece& p) { return p.unit == signal.unit && p.rotation == rotation; });
    if (piece == pieces.end()) piece = pieces.insert(piece, {signal.unit, rotation, 0});
    piece->mask |= uint64_t{1} << place;
  }
};

class Signals {
 public:
  explicit Signals(uint32_t units) : words_(units), toggled_(units), stale_(units, 1), units_(units) {
    for (uint64_t byte = 0; byte < 256; ++byte) {
      for (int bit = 0; bit < 8; ++bit) spread_[byte][bit] = byte >> bit & 1;
    }
  }

  uint32_t Units() const { return units_.size(); }

  // Makes room for a unit's bytes.
  void Declare(uint32_t unit, uint32_t width) {
    units_[unit].width = width;
    units_[unit].first_byte = bytes_.size();
    bytes_.resize(bytes_.size() + (width + 7) / 8 * 8);
  }

  uint32_t Width(uint32_t unit) const { return units_[unit].width; }
  uint32_t FirstByte(uint32_t unit) const { return units_[unit].first_byte; }
  uint8_t* Bytes() { return bytes_.data(); }

  // Where the signal is in Bytes(), from now on.
  uint32_t KeepByte(Signal signal) {
    Unit& unit = units_[signal.unit];
    unit.kept_bytes = std::max(unit.kept_bytes, signal.bit + 1);
    return unit.first_byte + signal.bit;
  }

  // A change of the signal will make the reader stale. One reader's calls must come together.
  void Subscribe(uint32_t reader, Signal signal) {
    std::vector<Reader>& readers = units_[signal.unit].readers;
    if (readers.empty() || readers.back().unit != reader) readers.push_back({0, reader});
    readers.back().mask |= uint64_t{1} << signal.bit;
  }

  bool HasReaders(uint32_t unit) const { return !units_[unit].readers.empty(); }

  void MakeStale(uint32_t unit) { stale_[unit] = 1; }

  bool TakeStale(uint32_t unit) {
    if (!stale_[unit]) return false;
    stale_[unit] = 0;
    return true;
  }

  uint64_t Word(uint32_t unit) const { return words_[unit]; }
  uint64_t Toggled(uint32_t unit) const { return toggled_[unit]; }  // the bits that have changed since ForgetToggles
  void ForgetToggles() { std::fill(toggled_.begin(), toggled_.end(), 0); }
  bool Read(Signal signal) const { return words_[signal.unit] >> signal.bit & 1; }

  uint64_t Read(const Bus& bus) const {
    uint64_t value = bus.constant;
    for (const Bus::Piece& piece : bus.pieces) {
      const uint64_t word = words_[piece.unit];
      value |= (word << piece.rotation | word >> (-piece.rotation & 63)) & piece.mask;
    }
    return value;
  }

  void Set(uint32_t unit, uint64_t word) {
    if (word == words_[unit]) return;
    SetWord(unit, word);
    Spread(unit);
  }

  // For a unit that has written its own bytes.
  void SetWord(uint32_t unit, uint64_t word) {
    const uint64_t changed = word ^ words_[unit];
    if (!changed) return;
    words_[unit] = word;
    toggled_[unit] |= changed;
    uint8_t* const stale = stale_.data();
    for (const Reader& reader : units_[unit].readers) stale[reader.unit] |= (changed & reader.mask) != 0;
  }

  // Copies a unit's word to its bytes.
  void Spread(uint32_t unit) {
    uint64_t word = words_[unit];
    uint8_t* byte = bytes_.data() + units_[unit].first_byte;
    for (const uint8_t* end = byte + units_[unit].kept_bytes; byte < end; byte += 8, word >>= 8) {
      std::memcpy(byte, spread_[word & 0xff].data(), 8);
    }
  }

 private:
  struct Reader {
    uint64_t mask;
    uint32_t unit;
  };

  struct Unit {
    uint32_t width = 0, first_byte = 0, kept_bytes = 0;
    std::vector<Reader> readers;
  };

  std::vector<uint64_t> words_, toggled_;
  std::vector<uint8_t> bytes_, stale_;
  std::vector<Unit> units_;
  std::array<std::array<uint8_t, 8>, 256> spread_;
};
