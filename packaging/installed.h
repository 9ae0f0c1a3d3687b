// The CMake package and the pkg-config files have the compiler include this. It leaves its own path in the program,
// from which the engine finds the built-in content that was installed with it.
#ifndef FLYWHEEL_INSTALLED_H
#define FLYWHEEL_INSTALLED_H

#ifndef FW_INSTALLED_HEADER
#define FW_INSTALLED_HEADER __FILE__
#endif

#if !defined(__cplusplus) && !defined(__ASSEMBLER__)
extern const char fw_installed_header[];
__attribute__((weak)) const char fw_installed_header[] = FW_INSTALLED_HEADER;
#endif

#endif
