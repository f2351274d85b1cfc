! SPDX-License-Identifier: GPL-3.0-or-later
! Each sentinel of fixed form, continuation lines, sequence numbers,
! insignificant blanks, labels, and named and blank COMMON.
! ranks: 1 3
! flags: -fchecking
      PROGRAM MAIN
      COMMON /MESH/ N, X(100)
      COMMON K
      DIMENSION M(2)
      SAVE M
C$HLS NODE(/MESH/,                                                      00000110
C     A comment may come between.
*$hls+  / /, ! So may this.
!$Hls1  M)
c$hls0SIN GLE (/MESH/, K, M)
      DO 10 I = 1, N
         IF (I .GT. 50) GO TO 10
         X(I) = X(I) + 1
   10 CONTINUE
      K = K + 1
      M(2) = M(2) + 1
      WRITE (*, 20) N
   20 FORMAT (I5)
C$HLS ENDSINGLE
      IF (K .NE. 1 .OR. M(2) .NE. 1) STOP 1
      CALL CHECK
      END

      SUBROUTINE CHECK
      COMMON /MESH/ N, Y(50, 2)
C$HLS NODE(/MESH/)
      IF (NINT(SUM(Y)) .NE. 250) STOP 2
      END

      BLOCK DATA
      COMMON /MESH/ N, X(100)
C$HLS NODE(/MESH/)
      DATA N, X /100, 100*2.0/
      END
