#include <fieldkiln/io/checkpoint.hpp>

#include <fmt/core.h>
#include <hdf5.h>

#include <cstring>
#include <fieldkiln/runtime/files.hpp>

namespace fieldkiln::io {
namespace {

/// HDF5 refused; the caller knows which file it was.
struct Hdf5Failure : std::exception {};

template <class Status>
Status checked(Status status) {
    if (status < 0) throw Hdf5Failure{};
    return status;
}

/// Owns an HDF5 identifier of any kind.
class Id {
public:
    explicit Id(hid_t id) : id_(checked(id)) {}
    ~Id() { H5Idec_ref(id_); }
    Id(const Id&) = delete;
    Id& operator=(const Id&) = delete;
    operator hid_t() const { return id_; }

private:
    hid_t id_;
};

void prepare_library() {
    // After a failed write HDF5 1.10 keeps the half-closed file, and crashes on it in its exit handler.
    H5dont_atexit();
    H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
}

hid_t type_of(const std::vector<char>& /*values*/) { return H5T_NATIVE_UCHAR; }
hid_t type_of(const std::vector<std::uint64_t>& /*values*/) { return H5T_NATIVE_UINT64; }
hid_t type_of(const std::vector<float>& /*values*/) { return H5T_NATIVE_FLOAT; }
hid_t type_of(const std::vector<double>& /*values*/) { return H5T_NATIVE_DOUBLE; }

template <class T>
void write_array(hid_t file, const std::string& name, const std::vector<T>& values) {
    const hsize_t size = values.size();
    const hsize_t chunk = std::min<hsize_t>(size, 1 << 18);
    const Id space(H5Screate_simple(1, &size, nullptr));
    const Id properties(H5Pcreate(H5P_DATASET_CREATE));
    if (size > 0) {
        checked(H5Pset_chunk(properties, 1, &chunk));
        checked(H5Pset_fletcher32(properties));
    }
    const Id dataset(H5Dcreate2(file, name.c_str(), type_of(values), space, H5P_DEFAULT, properties, H5P_DEFAULT));
    if (size > 0) checked(H5Dwrite(dataset, type_of(values), H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
    checked(H5Dflush(dataset));
}

Checkpoint::Array read_array(hid_t file, const std::string& name, std::uintmax_t file_size) {
    const Id dataset(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
    const Id type(H5Dget_type(dataset));
    const auto size = static_cast<std::size_t>(checked(H5Sget_simple_extent_npoints(Id(H5Dget_space(dataset)))));
    if (size > file_size) throw Hdf5Failure{};
    for (Checkpoint::Array array : {Checkpoint::Array(std::vector<char>()),
                                    {std::vector<std::uint64_t>()},
                                    {std::vector<float>()},
                                    {std::vector<double>()}}) {
        const auto read_if_same_type = [&](auto& values) {
            if (H5Tequal(type, type_of(values)) <= 0) return false;
            values.resize(size);
            if (size > 0) checked(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()));
            return true;
        };
        if (std::visit(read_if_same_type, array)) return array;
    }
    throw Hdf5Failure{};
}

std::vector<std::string> names_in(hid_t file) {
    std::vector<std::string> names;
    const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* list) -> herr_t {
        static_cast<std::vector<std::string>*>(list)->emplace_back(name);
        return 0;
    };
    checked(H5Literate(file, H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names));
    return names;
}

}  // namespace

Checkpoint Checkpoint::read(const std::filesystem::path& file) {
    prepare_library();
    Checkpoint checkpoint;
    try {
        const Id handle(H5Fopen(file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
        const std::uintmax_t size = std::filesystem::file_size(file);
        for (const std::string& name : names_in(handle)) checkpoint.put(name, read_array(handle, name, size));
    } catch (const Hdf5Failure&) {
        throw InputError(fmt::format(
            "the checkpoint '{}' is damaged or unreadable; restore it, or start again with --force", file.string()));
    }
    if (const std::uint64_t version = checkpoint.get<std::uint64_t>("format_version", 1)[0];
        version != format_version) {
        throw InputError(fmt::format("the checkpoint '{}' has format {}, but this Fieldkiln reads {}; use a later one",
                                     file.string(), version, format_version));
    }
    checkpoint.arrays_.erase("format_version");
    return checkpoint;
}

void Checkpoint::write(const std::filesystem::path& file) const {
    prepare_library();
    runtime::replace_file(file, [&](const std::filesystem::path& temporary) {
        try {
            errno = 0;
            const Id access(H5Pcreate(H5P_FILE_ACCESS));
            // The 1.10 layout has checksums on its own structures.
            checked(H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110));
            const Id handle(H5Fcreate(temporary.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
            write_array(handle, "format_version", std::vector{format_version});
            for (const auto& entry : arrays_) {
                std::visit([&](const auto& values) { write_array(handle, entry.first, values); }, entry.second);
            }
            checked(H5Fflush(handle, H5F_SCOPE_GLOBAL));
        } catch (const Hdf5Failure&) {
            throw Error(
                fmt::format("cannot write '{}': {}", file.string(), errno != 0 ? std::strerror(errno) : "HDF5 failed"));
        }
    });
}

}  // namespace fieldkiln::io
