#pragma once

#include "upsweep/context.hpp" // IWYU pragma: export
