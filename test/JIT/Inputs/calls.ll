define internal i32 @twice(i32 %x) noinline {
  %sum = add i32 %x, %x
  %same = add i32 %sum, 0
  ret i32 %same
}

define internal i32 @neverCalled(i32 %x) noinline {
  %square = mul i32 %x, %x
  ret i32 %square
}

define i32 @main(i32 %argc) {
  %two = call i32 @twice(i32 %argc)
  %ok = icmp eq i32 %two, 2
  br i1 %ok, label %good, label %bad
good:
  ret i32 0
bad:
  %status = call i32 @neverCalled(i32 %two)
  ret i32 %status
}
