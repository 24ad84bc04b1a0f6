#pragma once

#include <fieldkiln/runtime/device_info.hpp>
#include <fieldkiln/runtime/profile.hpp>
#include <fieldkiln/runtime/program.hpp>
#include <filesystem>
#include <functional>
#include <memory>

namespace fieldkiln::runtime {

/// $FIELDKILN_CACHE_DIR, else fieldkiln in $XDG_CACHE_HOME or ~/.cache.
[[nodiscard]] std::filesystem::path default_cache_folder();

struct DeviceOptions {
    bool profile = false;
    std::filesystem::path cache_folder = default_cache_folder();  ///< empty: no cache
};

/// A context and its one in-order queue. It must outlive the buffers and kernels made from it.
class Device {
public:
    explicit Device(DeviceInfo info, DeviceOptions options = {});
    ~Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    [[nodiscard]] const DeviceInfo& info() const noexcept { return info_; }

    /// Compiles with `real` as Real, or loads the cached binary. A DeviceError carries the compiler's log.
    template <std::floating_point Real>
    [[nodiscard]] Program build(const ProgramSource& source) {
        return build(source, precision_of<Real>);
    }
    [[nodiscard]] Program build(const ProgramSource& source, Precision precision);

    /// Runs and waits for `launches`, as part of the build time and outside the profile. Some drivers finish
    /// compiling only at a kernel's first launch.
    void warm_up(const std::function<void()>& launches);

    /// Waits for everything queued.
    void finish();

    /// Waits for the work queued before the previous call, so the host stays ahead but never far ahead.
    void pace();

    /// Waits for the queue, then returns all launches so far. Empty unless profiling is on.
    [[nodiscard]] const Profile& profile();

    [[nodiscard]] std::size_t memory_in_use() const noexcept { return memory_in_use_; }
    [[nodiscard]] double build_seconds() const noexcept { return build_seconds_; }

private:
    friend class Memory;
    friend class Readback;
    friend class UntypedKernel;
    struct Handle;

    DeviceInfo info_;
    DeviceOptions options_;
    std::unique_ptr<Handle> handle_;
    std::size_t memory_in_use_ = 0;
    double build_seconds_ = 0;
};

}  // namespace fieldkiln::runtime
