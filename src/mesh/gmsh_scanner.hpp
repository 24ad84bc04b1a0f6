// The numbers and lines of an MSH file, text or binary, and the position of a fault in it.
#pragma once

#include <charconv>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace fieldkiln::mesh {

class Scanner {
public:
    Scanner(std::string_view bytes, std::string name);

    /// From here on `next` reads binary values, and positions are given in bytes.
    void start_binary() { binary_ = true; }
    [[nodiscard]] bool binary() const { return binary_; }
    [[nodiscard]] std::size_t size() const { return bytes_.size(); }

    /// Throws InputError at the last thing read.
    [[noreturn]] void fail(const std::string& problem) const;
    /// The same, for something other than `expected`.
    [[noreturn]] void unexpected(std::string_view expected) const;

    /// A number written as text. `what` names it in a message.
    template <class T>
    T text(const char* what) {
        skip_space();
        T value{};
        const auto [stop, status] = std::from_chars(at_, end_, value);
        if (status != std::errc{} || (stop != end_ && !is_space(*stop))) unexpected(what);
        at_ = stop;
        return value;
    }

    /// A number in the file's encoding.
    template <class T>
    T next(const char* what) {
        if (!binary_) return text<T>(what);
        last_ = at_;
        if (static_cast<std::size_t>(end_ - at_) < sizeof(T)) ended(what);
        T value{};
        std::memcpy(&value, at_, sizeof value);
        at_ += sizeof value;
        return value;
    }

    /// Steps over a real number, which may be out of range: Gmsh rounds the bounds of an empty entity up to infinity.
    void skip_real(const char* what);

    /// Passes on the count just read, if the rest of the file could hold that many records of so many numbers.
    [[nodiscard]] std::size_t fitting(std::uint64_t count, std::size_t numbers_each) const;

    /// The next text that is not blank, to the end of its line, trimmed. Empty at the end of the file.
    std::string_view line();
    /// Steps to the next line, past nothing but spaces.
    void end_line();
    /// The same in a text file. Binary records have no ends.
    void end_record() {
        if (!binary_) end_line();
    }
    /// Steps to the next place where `marker` stands.
    void skip_to(const std::string& marker);

private:
    static bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
    void skip_space() {
        const char* at = at_;
        while (at != end_ && is_space(*at)) ++at;
        last_ = at_ = at;
    }
    [[noreturn]] void ended(std::string_view expected) const;

    std::string_view bytes_;
    std::string name_;
    const char* at_;
    const char* last_;
    const char* end_;
    bool binary_ = false;
};

}  // namespace fieldkiln::mesh
