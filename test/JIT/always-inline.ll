; C++ libraries have functions like this one, which exist only to be inlined.

; RUN: phasetime-jit -O0 %s
; RUN: phasetime-jit -lazy %s

define available_externally i32 @inNoLibrary() alwaysinline {
  ret i32 0
}

define i32 @main() {
  %status = call i32 @inNoLibrary()
  ret i32 %status
}
