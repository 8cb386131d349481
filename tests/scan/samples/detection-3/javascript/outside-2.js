const text = process.argv[2];
console.log(new Function("return " + text)());
