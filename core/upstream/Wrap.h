#pragma once

/// Declares `real<Name>`, the function with that symbol, and `wrap<Name>`,
/// which the linker puts in its place. A method takes its object first. The
/// build reads the symbols from the sources in this folder, so each must be a
/// single string literal.
#define EXPLORER_WRAP(Name, symbol, Result, ...)                               \
  Result real##Name(__VA_ARGS__) asm("__real_" symbol);                        \
  Result wrap##Name(__VA_ARGS__) asm("__wrap_" symbol)
