#include "root/crypto_settings.h"

#include <fnmatch.h>

const struct crypto_file crypto_files[] = {
	{ "/etc/java-*/security/java.security",
	  "security.provider.* security.overridePropertiesFile securerandom.* crypto.policy keystore.type* "
	  "ssl.*.algorithm policy.provider package.* login.configuration.provider jceks.key.serialFilter "
	  "jdk.*Algorithms jdk.tls.keyLimits jdk.tls.alpnCharset jdk.security.caDistrustPolicies "
	  "jdk.xml.dsig.secureValidationPolicy jdk.sasl.disabledMechanisms jdk.serialFilter" },
	{ "/etc/ssl/openssl.cnf",
	  "openssl_conf providers default legacy activate ssl_conf system_default M??Protocol CipherString "
	  "Ciphersuites Groups Curves SignatureAlgorithms Options default_bits string_mask distinguished_name "
	  "x509_extensions basicConstraints keyUsage *KeyIdentifier" },
	{ 0 },
};

static bool is_kept(struct arena *arena, struct strings keys, const char *line)
{
	const char *key = text_before(arena, line + strspn(line, " \t"), "= \t");

	/* A section's heading. */
	if (key[0] == '[')
		return true;
	for_each(pattern, keys)
		if (fnmatch(*pattern, key, 0) == 0)
			return true;
	return false;
}

void crypto_settings_filter(const struct crypto_file *file, const char *text, struct buffer *out)
{
	scoped_arena struct arena arena = { 0 };
	struct strings keys = split(&arena, file->keys, " ");
	bool continues = false, keeps = false;

	for (char *rest = arena_format(&arena, "%s", text); rest;) {
		const char *line = text_before(&arena, strsep(&rest, "\n"), "#\r");

		keeps = continues ? keeps : is_kept(&arena, keys, line);
		continues = ends_with(line, "\\");
		if (keeps)
			buffer_add_text(out, arena_format(&arena, "%s\n", line));
	}
}
