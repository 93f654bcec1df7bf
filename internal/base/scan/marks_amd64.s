#include "textflag.h"

// MARK shifts into R a bit for each of the 16 bytes at OFFSET that equals those of X0.
#define MARK(OFFSET, R) \
	MOVOU    OFFSET(SI), X1 \
	PCMPEQB  X0, X1         \
	PMOVMSKB X1, CX         \
	SHLQ     $16, R         \
	ORQ      CX, R

// func marksSSE2(p *byte, c byte) (low, high uint64)
TEXT ·marksSSE2(SB), NOSPLIT, $0-32
	MOVQ    p+0(FP), SI
	MOVBLZX c+8(FP), AX
	IMULL   $0x01010101, AX
	MOVQ    AX, X0
	PSHUFL  $0, X0, X0
	MARK(48, AX)
	MARK(32, AX)
	MARK(16, AX)
	MARK(0, AX)
	MARK(112, BX)
	MARK(96, BX)
	MARK(80, BX)
	MARK(64, BX)
	MOVQ    AX, low+16(FP)
	MOVQ    BX, high+24(FP)
	RET
