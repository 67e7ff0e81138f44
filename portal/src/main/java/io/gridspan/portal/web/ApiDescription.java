package io.gridspan.portal.web;

import io.gridspan.core.Version;
import io.gridspan.portal.settings.Settings;
import io.swagger.v3.oas.models.Components;
import io.swagger.v3.oas.models.OpenAPI;
import io.swagger.v3.oas.models.info.Info;
import io.swagger.v3.oas.models.media.Content;
import io.swagger.v3.oas.models.media.IntegerSchema;
import io.swagger.v3.oas.models.media.ObjectSchema;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.media.StringSchema;
import io.swagger.v3.oas.models.responses.ApiResponse;
import io.swagger.v3.oas.models.security.SecurityRequirement;
import io.swagger.v3.oas.models.security.SecurityScheme;
import io.swagger.v3.oas.models.servers.Server;
import org.springdoc.core.customizers.OperationCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.MediaType;

/** What the OpenAPI document says beyond the routes. */
@Configuration(proxyBeanMethods = false)
class ApiDescription {
  @Bean
  OpenAPI api(Settings settings) {
    Schema<?> problem =
        new ObjectSchema()
            .addProperty("type", new StringSchema())
            .addProperty("title", new StringSchema())
            .addProperty("status", new IntegerSchema())
            .addProperty("detail", new StringSchema())
            .addProperty("instance", new StringSchema());
    Content body =
        new Content()
            .addMediaType(
                MediaType.APPLICATION_PROBLEM_JSON_VALUE,
                new io.swagger.v3.oas.models.media.MediaType().schema(problem));
    return new OpenAPI()
        .info(new Info().title("gridspan").version(Version.current()))
        .addServersItem(new Server().url(settings.publicUrl()))
        .addSecurityItem(new SecurityRequirement().addList("token"))
        .components(
            new Components()
                .addSecuritySchemes(
                    "token", new SecurityScheme().type(SecurityScheme.Type.HTTP).scheme("bearer"))
                .addResponses(
                    "problem",
                    new ApiResponse().description("A refusal; detail says why").content(body)));
  }

  @Bean
  OperationCustomizer everyRouteMayRefuse() {
    return (operation, handler) -> {
      operation.getResponses().addApiResponse("default", new ApiResponse().$ref("problem"));
      return operation;
    };
  }
}
