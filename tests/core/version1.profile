upsweep-profile 1
adapter Example GPU
scan 20 single-pass 256 16 atomic 64 16 0
sort-wide 30 onesweep 512 22 exact 8 4 140
checksum 1567805978
