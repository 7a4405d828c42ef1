; A function gathers its passes and analyses over all its stretches. One that is
; deleted has no size afterwards, and a declaration is no unit.

; RUN: %{opt} -disable-verify -disable-output %{json} %s 2>&1 \
; RUN:   -passes='function(dce),globaldce,function(require<domtree>,no-op-function)' \
; RUN:   | %{describe} | FileCheck %s

; CHECK-DAG: phase pass/DCEPass: count 2
; CHECK-DAG: phase analysis/DominatorTreeAnalysis: count 1
; CHECK-DAG: phase pass/GlobalDCEPass: count 1
; CHECK-DAG: phase pass/NoOpFunctionPass: count 1
; CHECK:     node DCEPass > TargetLibraryAnalysis: count 2
; CHECK:     unit kept: succeeded, 3 to 2, in DCEPass, RequireAnalysisPass<{{.*}}>, DominatorTreeAnalysis, NoOpFunctionPass, TargetLibraryAnalysis{{$}}
; CHECK-NEXT: unit dead: succeeded, 1 to -, in DCEPass, TargetLibraryAnalysis{{$}}
; CHECK-NEXT: kind function: count 2

declare void @declared()

define i32 @kept(i32 %x) {
  %unused = add i32 %x, 1
  call void @declared()
  ret i32 %x
}

define internal void @dead() {
  ret void
}
