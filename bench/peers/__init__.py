"""The programs that matchai is compared with, each tuned as its users could tune it."""
