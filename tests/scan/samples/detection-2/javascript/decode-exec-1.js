function do_work() {
  Function(decodeURIComponent("%63%6f%6e%73%6f%6c%65%2e%6c%6f%67%28%31%29"))();
}
