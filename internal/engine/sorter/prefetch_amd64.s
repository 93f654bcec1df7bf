#include "textflag.h"

// func prefetch(base uintptr, offsets *uint32, n, stride, span int)
TEXT ·prefetch(SB), NOSPLIT, $0-40
	MOVQ base+0(FP), AX
	MOVQ offsets+8(FP), SI
	MOVQ n+16(FP), CX
	MOVQ stride+24(FP), DX
	MOVQ span+32(FP), BX
	ADDQ AX, BX

loop:
	MOVL       (SI), DI
	PREFETCHT0 (AX)(DI*1)
	PREFETCHT0 (BX)(DI*1)
	ADDQ       DX, SI
	DECQ       CX
	JNZ        loop
	RET
