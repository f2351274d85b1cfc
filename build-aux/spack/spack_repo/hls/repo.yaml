# SPDX-License-Identifier: GPL-3.0-or-later
repo:
  namespace: hls
  api: v2.0
