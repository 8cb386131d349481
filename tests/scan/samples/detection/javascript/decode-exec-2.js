function process_item() {
  eval(Buffer.from("Y29uc29sZS5sb2coImhpIik=", "base64").toString());
}
