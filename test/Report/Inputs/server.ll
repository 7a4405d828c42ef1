; Waits for a byte, calls a new function, and then waits for the end of input.
declare i32 @getchar()

define i32 @request(i32 %byte) noinline {
  %next = call i32 @getchar()
  %sum = add i32 %byte, %next
  ret i32 %sum
}

define i32 @main() {
  %byte = call i32 @getchar()
  call i32 @request(i32 %byte)
  ret i32 0
}
