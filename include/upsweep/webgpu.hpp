#pragma once

// Dawn installs the standard header in a folder; wgpu-native's packages do not.
#if __has_include(<webgpu/webgpu.h>)
#include <webgpu/webgpu.h> // IWYU pragma: export
#else
#include <webgpu.h> // IWYU pragma: export
#endif
