// For Windows. `hlsl fxc|dxc LIBRARY SECONDS` compiles standard input with wgpu's flags, and prints
// the CPU-seconds that it took. It gives up at SECONDS.

#include <cstdio>
#include <iostream>
#include <iterator>
#include <string>

#include <windows.h>

#include <d3dcompiler.h>
#include <dxcapi.h>

namespace {

double cpu_seconds() {
  FILETIME created, ended, kernel, user;
  GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user);
  return (static_cast<double>(kernel.dwLowDateTime) + user.dwLowDateTime) * 1e-7;
}

[[noreturn]] void end(UINT status) {
  std::printf("%.1f\n", cpu_seconds());
  std::fflush(nullptr);
  TerminateProcess(GetCurrentProcess(), status);
  std::abort();
}

template <class Blob> [[noreturn]] void fail(Blob* errors) {
  std::fwrite(errors->GetBufferPointer(), 1, errors->GetBufferSize(), stderr);
  end(1);
}

template <class Function> Function find(HMODULE library, const char* name) {
  return reinterpret_cast<Function>(reinterpret_cast<void*>(GetProcAddress(library, name)));
}

void fxc(HMODULE library, const std::string& source) {
  ID3DBlob* code = nullptr;
  ID3DBlob* errors = nullptr;
  const auto compile = find<decltype(&D3DCompile)>(library, "D3DCompile");
  if (FAILED(compile(source.data(), source.size(), "kernel", nullptr, nullptr, "main", "cs_5_1",
                     D3DCOMPILE_ENABLE_STRICTNESS, 0, &code, &errors))) {
    fail(errors);
  }
}

void dxc(HMODULE library, const std::string& source) {
  IDxcCompiler3* compiler = nullptr;
  find<DxcCreateInstanceProc>(library, "DxcCreateInstance")(CLSID_DxcCompiler,
                                                            IID_PPV_ARGS(&compiler));
  const DxcBuffer text{source.data(), source.size(), DXC_CP_UTF8};
  LPCWSTR flags[] = {L"-T", L"cs_6_0", L"-HV", L"2018", L"-no-warnings", L"-Ges"};
  IDxcResult* result = nullptr;
  compiler->Compile(&text, flags, std::size(flags), nullptr, IID_PPV_ARGS(&result));
  HRESULT status = E_FAIL;
  IDxcBlobEncoding* errors = nullptr;
  result->GetStatus(&status);
  result->GetErrorBuffer(&errors);
  if (FAILED(status)) fail(errors);
}

} // namespace

int main(int argc, char** argv) {
  const HMODULE library = argc == 4 ? LoadLibraryA(argv[2]) : nullptr;
  if (library == nullptr) {
    std::fputs("the compiler's library did not load\n", stderr);
    return 2;
  }
  const std::string source{std::istreambuf_iterator<char>{std::cin}, {}};
  const auto watch = [](void* seconds) -> DWORD {
    while (cpu_seconds() < std::stod(static_cast<char*>(seconds))) Sleep(200);
    end(0);
  };
  CreateThread(nullptr, 0, watch, argv[3], 0, nullptr);
  (argv[1] == std::string{"fxc"} ? fxc : dxc)(library, source);
  end(0);
}
