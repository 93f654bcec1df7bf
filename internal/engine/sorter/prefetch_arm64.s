#include "textflag.h"

// func prefetch(base uintptr, offsets *uint32, n, stride, span int)
TEXT ·prefetch(SB), NOSPLIT, $0-40
	MOVD base+0(FP), R0
	MOVD offsets+8(FP), R1
	MOVD n+16(FP), R2
	MOVD stride+24(FP), R3
	MOVD span+32(FP), R4

loop:
	MOVWU (R1), R5
	ADD   R0, R5
	PRFM  (R5), PLDL1KEEP
	ADD   R4, R5
	PRFM  (R5), PLDL1KEEP
	ADD   R3, R1
	SUB   $1, R2
	CBNZ  R2, loop
	RET
