#include "textflag.h"

// Entry i is the blank whose low four bits are i, if there is one. A byte is a
// blank if looking it up by those bits gives the byte itself.
DATA blankTable<>+0(SB)/8, $0x0000000000000020
DATA blankTable<>+8(SB)/8, $0x00000d0c000a0900
GLOBL blankTable<>(SB), RODATA|NOPTR, $16

// func blanksAVX2(p *byte) uint64
TEXT ·blanksAVX2(SB), NOSPLIT, $0-16
	MOVQ           p+0(FP), SI
	VBROADCASTI128 blankTable<>(SB), Y0
	VMOVDQU        (SI), Y1
	VMOVDQU        32(SI), Y2
	VPSHUFB        Y1, Y0, Y3
	VPSHUFB        Y2, Y0, Y4
	VPCMPEQB       Y1, Y3, Y3
	VPCMPEQB       Y2, Y4, Y4
	VPMOVMSKB      Y3, AX
	VPMOVMSKB      Y4, BX
	VZEROUPPER
	SHLQ           $32, BX
	ORQ            BX, AX
	MOVQ           AX, ret+8(FP)
	RET
