#pragma once

#include <stdexcept>

namespace fieldkiln {

/// Something failed while running. The message says what, with the numbers, and what to try next.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The request cannot be honoured as given: a bad case, flag or file, or a job that the device cannot hold.
class InputError : public Error {
public:
    using Error::Error;
};

/// An iteration stopped short of its goal, and left a sound state that it could go on from.
class ConvergenceError : public Error {
public:
    using Error::Error;
};

/// The OpenCL driver refused or failed.
class DeviceError : public Error {
public:
    using Error::Error;
};

}  // namespace fieldkiln
