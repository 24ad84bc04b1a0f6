#include <fieldkiln/io/npz.hpp>

#include <fmt/core.h>
#include <zip.h>

#include <bit>
#include <boost/locale/encoding_utf.hpp>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <memory>

namespace fieldkiln::io {

static_assert(std::endian::native == std::endian::little);

template <class Real>
void NpzWriter::add(const std::string& name, std::span<const Real> values, const std::vector<std::size_t>& shape) {
    add_entry(name, fmt::format("<f{}", sizeof(Real)), shape, std::as_bytes(values));
}

template void NpzWriter::add(const std::string&, std::span<const float>, const std::vector<std::size_t>&);
template void NpzWriter::add(const std::string&, std::span<const double>, const std::vector<std::size_t>&);

void NpzWriter::add(const std::string& name, std::int64_t value) {
    add_entry(name, "<i8", {}, std::as_bytes(std::span(&value, 1)));
}

void NpzWriter::add(const std::string& name, bool value) {
    add_entry(name, "|b1", {}, std::as_bytes(std::span(&value, 1)));
}

void NpzWriter::add(const std::string& name, const std::string& text) {
    const std::u32string characters = boost::locale::conv::utf_to_utf<char32_t>(text);
    add_entry(name, fmt::format("<U{}", characters.size()), {}, std::as_bytes(std::span(characters)));
}

void NpzWriter::add_entry(const std::string& name, const std::string& type, const std::vector<std::size_t>& shape,
                          std::span<const std::byte> data) {
    // Format 1.0: a signature, the header's length, and a header padded so that the data start at 128 bytes.
    constexpr char header_length = 118;
    std::string dimensions;
    for (const std::size_t length : shape) dimensions += fmt::format("{},", length);
    const std::string header =
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({})}}", type, dimensions);
    std::string entry = fmt::format("\x93NUMPY\x01{0}{1}{0}{2:<{3}}\n", '\0', header_length, header, header_length - 1);
    entry.append(reinterpret_cast<const char*>(data.data()), data.size());
    entries_.emplace_back(name + ".npy", std::move(entry));
}

void NpzWriter::write(const std::filesystem::path& file) const {
    runtime::replace_file(file, [&](const std::filesystem::path& temporary) {
        std::unique_ptr<zip_t, void (*)(zip_t*)> archive(zip_open(temporary.c_str(), ZIP_CREATE, nullptr), zip_discard);
        const auto check = [&](bool succeeded) {
            if (succeeded) return;
            throw Error(fmt::format("cannot write '{}': {}", file.string(),
                                    archive ? zip_strerror(archive.get()) : "cannot open it"));
        };
        check(archive != nullptr);
        for (const auto& [name, bytes] : entries_) {
            zip_source_t* source = zip_source_buffer(archive.get(), bytes.data(), bytes.size(), 0);
            const zip_int64_t index = zip_file_add(archive.get(), name.c_str(), source, 0);
            if (index < 0) zip_source_free(source);
            check(index >= 0 &&
                  zip_set_file_compression(archive.get(), static_cast<zip_uint64_t>(index), ZIP_CM_STORE, 0) == 0);
        }
        check(zip_close(archive.get()) == 0);
        std::ignore = archive.release();
    });
}

}  // namespace fieldkiln::io
