#include <fieldkiln/io/output_folder.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <unistd.h>

#include <cstring>
#include <fieldkiln/runtime/error.hpp>
#include <fieldkiln/runtime/files.hpp>
#include <sstream>

namespace fieldkiln::io {
namespace {

namespace fs = std::filesystem;

constexpr const char* list_name = "fieldkiln.manifest";

bool is_there(const fs::path& path) { return fs::exists(fs::symlink_status(path)); }

}  // namespace

OutputFolder::OutputFolder(fs::path folder) : folder_(std::move(folder)) {
    if (fs::exists(folder_) && !fs::is_directory(folder_)) {
        throw InputError(fmt::format("'{}' is a file, not a folder; choose another --out", folder_.string()));
    }
    if (!is_there(folder_ / list_name)) return;
    std::istringstream names(runtime::read_file(folder_ / list_name));
    for (std::string name; std::getline(names, name);) ours_.insert(name);
    lock(0);
}

OutputFolder::~OutputFolder() {
    if (list_ >= 0) ::close(list_);
}

bool OutputFolder::empty() const { return !fs::exists(folder_) || fs::is_empty(folder_); }

void OutputFolder::require_available(const std::string& name) const {
    if (is_there(folder_ / name) && !ours_.contains(name)) {
        throw InputError(fmt::format(
            "'{}' was not written by Fieldkiln, which will not replace it; move it, or choose another --out",
            (folder_ / name).string()));
    }
}

void OutputFolder::begin(const std::set<std::string>& keep) {
    if (list_ < 0) {
        std::error_code problem;
        fs::create_directories(folder_, problem);
        if (problem) throw InputError(fmt::format("cannot create '{}': {}", folder_.string(), problem.message()));
        lock(O_CREAT | O_EXCL);
    }
    // Going by what lies in the folder, never by the list alone, keeps a tampered list from reaching outside it.
    std::vector<fs::path> stale;
    for (const auto& entry : fs::recursive_directory_iterator(folder_, fs::directory_options::skip_permission_denied)) {
        const fs::path name = entry.path().lexically_relative(folder_);
        if (ours_.contains(runtime::without_temporary_suffix(name)) && !keep.contains(name))
            stale.push_back(entry.path());
    }
    for (const fs::path& path : stale) fs::remove(path);
    if (keep.empty() && ::ftruncate(list_, 0) == 0) ours_.clear();
}

fs::path OutputFolder::claim(const std::string& name) {
    require_available(name);
    if (!ours_.contains(name)) append_to_list(name);
    fs::create_directories((folder_ / name).parent_path());
    return folder_ / name;
}

void OutputFolder::lock(int flags) {
    const int list = ::open((folder_ / list_name).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW | flags, 0666);
    if (list < 0 && errno != EEXIST)
        throw InputError(fmt::format("cannot write to '{}': {}", folder_.string(), std::strerror(errno)));
    // A file system without locks answers with another error, and the run goes ahead.
    if (list < 0 || (::flock(list, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)) {
        if (list >= 0) ::close(list);
        throw InputError(
            fmt::format("another run is using '{}'; wait for it, or choose another --out", folder_.string()));
    }
    list_ = list;
}

void OutputFolder::append_to_list(const std::string& name) {
    const std::string line = name + '\n';
    if (::write(list_, line.data(), line.size()) != static_cast<ssize_t>(line.size())) {
        throw Error(fmt::format("cannot write to '{}': {}", folder_.string(), std::strerror(errno)));
    }
    ours_.insert(name);
}

}  // namespace fieldkiln::io
